package model

// A Study is what the kernel and theory views show.
type Study struct{}

// studySlots holds the slow steps behind a [Study].
type studySlots struct{}

// needStudy asks for what the kernel or the theory view needs of e.scene.
func (*Exploration) needStudy(Settings) {}

// study returns as much as is ready for a result.
func (*Exploration) study(*Result) Study { return Study{} }
