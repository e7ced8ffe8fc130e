from fakecoin.ui.frame import page

with page("Toss study"):
    pass
