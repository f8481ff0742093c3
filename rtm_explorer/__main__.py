from rtm_explorer.cli import main

main()
