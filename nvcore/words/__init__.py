"""What counting, matching and extracting need beside the text: keys, and offsets into the source."""
