package view

import "regpath/model"

func theoryView() View { return View{ID: model.TheoryView, Title: "Theory", Page: fitPage} }
