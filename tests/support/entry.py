"""The app as a script, which is the only form that AppTest can run."""

from app import main

main()
