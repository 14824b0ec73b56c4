from nifcat.cli import main

main()
