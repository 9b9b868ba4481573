from gdtui.cli import main

main()
