"""Does the adaptive policy beat simpler ones in worlds unlike its model? Run `python -m benchmarks.worlds`.

`worlds` describes the simulated clinics, `truth` draws their tasks, patients and luck, and `players` and
`rivals` set the difficulty. All of them meet the same visits, and choose before each visit begins.
"""
