"""Every option's name, type, default and help, declared once for Python and the command line.

These classes only declare, so that `nextword --help` imports nothing heavy. A subclass beside the
code that uses a group, such as `corpus.Reading`, checks the values.
"""
