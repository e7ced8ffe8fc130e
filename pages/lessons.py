from fakecoin.ui.frame import page

with page("Lessons"):
    pass
