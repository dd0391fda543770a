"""A deep model as a static folder that suggests in a page or in Node."""
