package view

import "regpath/model"

func kernelView() View { return View{ID: model.KernelView, Title: "Kernel", Page: fitPage} }
