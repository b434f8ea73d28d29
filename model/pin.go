package model

// dropFailedPin takes away a pin that the data no longer allows. The fit on show does not
// wait for its pin, so the last settings that worked may hold it, and the quit line would then fail.
func (e *Exploration) dropFailedPin() {
	if e.pin.path.Failed() || e.pin.scores.Failed() || e.pin.viewport.Failed() || e.pin.solved.Failed() {
		e.settings, e.pin = e.settings.Unpinned(), lane{}
	}
}
