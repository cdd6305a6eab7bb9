"""AppTest cannot enter an `st.App`, and would skip a script that has `pages/` beside it."""

from app import main

main()
