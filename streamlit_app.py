from fakecoin.ui.frame import page

with page("Play", "x"):
    pass
