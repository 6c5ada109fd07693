"""One module a command: read the arguments, call the library, print."""
