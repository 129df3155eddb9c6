//go:build !linux && !darwin

package gemini

func inspect(int) (p process, known bool) { return p, false }
