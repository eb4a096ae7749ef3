"""Score students' progress files and write a gradebook and a report."""
