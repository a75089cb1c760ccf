"""What is known of the open turns, from a camera, from photos and from what people do."""
