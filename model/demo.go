package model

import "regpath/solver"

// demoKernel has a path that runs all the way to interpolation. The Gaussian's stops short, for most of its eigenvalues are lost in rounding.
const demoKernel = "matern(1.5)"

// ForExplorer returns the settings that an explorer opens on. They differ only for the demo, if its fit is left open.
func (s Settings) ForExplorer() Settings {
	if s.Data == "demo" && s.Auto == AutoIfOpen && s.open() {
		s.Kernel, _ = solver.ParseFormula(demoKernel)
	}
	return s
}

// withoutDemoKernel takes back what [Settings.ForExplorer] gave, which would keep other data from being learned.
func (s Settings) withoutDemoKernel() Settings {
	if s.Data == "demo" && s.Kernel.String() == demoKernel {
		s.Kernel = solver.Formula{}
	}
	return s
}
