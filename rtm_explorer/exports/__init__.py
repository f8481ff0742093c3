"""Tables, reports and the methods paragraph, as files to take away."""
