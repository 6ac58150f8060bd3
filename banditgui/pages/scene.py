from banditgui.pages.details import DetailsPage

ScenePage = DetailsPage
