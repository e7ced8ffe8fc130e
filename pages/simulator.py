from fakecoin.ui.frame import page

with page("Simulator"):
    pass
