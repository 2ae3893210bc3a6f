"""The program that runs inside every sandbox, whatever made the sandbox.

It is copied in as the package `guest`, so it imports nothing else of Stepwell's. It holds no
secret and no right that sandboxed code lacks, and Stepwell checks whatever it says.
"""
