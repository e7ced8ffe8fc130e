from fakecoin.ui.compare import views
from fakecoin.ui.frame import add_style, page
from fakecoin.ui.linked import check_link

with page("Compare", "Which detector catches most?"):
    add_style(views.STYLE)
    check_link(views.CONTROLS)
    views.show()
