"""Dealer Trainer's entry point in a checkout: `python app.py [COMMAND]`."""

from trainer.cli import main

if __name__ == "__main__":
    main()
