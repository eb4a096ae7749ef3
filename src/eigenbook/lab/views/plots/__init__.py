"""The lab's plots, drawn with the marks of `eigenbook.sim`."""
