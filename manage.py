#!/usr/bin/env python
from telerehab.cli import main

if __name__ == "__main__":
    main()
