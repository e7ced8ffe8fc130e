from fakecoin.ui.frame import page

with page("Record"):
    pass
