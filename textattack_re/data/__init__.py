"""Examples, edits and the file formats that hold them."""
