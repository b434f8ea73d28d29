//go:build !(amd64 || arm64) || purego

package simd

// These stand in for the assembly so that its callers compile. They are not called.
var (
	sumAsm              = sumPlain
	squaredDistancesAsm = squaredDistancesPlain
	offsetAsm           = offsetPlain
	squareAsm           = squarePlain
	addSquaresAsm       = addSquaresPlain
	momentsAsm          = momentsPlain
	addSquaredRatiosAsm = addSquaredRatiosPlain
)
