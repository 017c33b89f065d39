from judgefarm.cli.main import main

main()
