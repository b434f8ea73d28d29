package model

import "github.com/spf13/pflag"

// ComponentSettings holds what the spectrum view's components are set to.
type ComponentSettings struct{}

func (s *ComponentSettings) addFlags(*pflag.FlagSet) {}
