from telerehab.cli import main

main()
