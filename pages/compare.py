from fakecoin.ui.frame import page

with page("Compare"):
    pass
