"""The lab's downloads: CSV files, Python scripts and the HTML report."""
