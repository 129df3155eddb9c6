package fit

import "slices"

// minimize finds the minimum of a smooth convex function by L-BFGS, from the origin.
// The function returns its value at x and fills in its gradient.
func minimize(size int, f func(x, gradient []float64) float64) []float64 {
	const (
		maxSteps  = 300
		memory    = 12
		tolerance = 1e-7
	)
	x, gradient := make([]float64, size), make([]float64, size)
	value := f(x, gradient)
	var history []curvature
	for range maxSteps {
		direction := descent(gradient, history)
		slope := dot(direction, gradient)
		next, nextGradient := make([]float64, size), make([]float64, size)
		var nextValue float64
		for step := 1.0; step > 1e-12; step /= 2 {
			copy(next, x)
			addScaled(next, step, direction)
			nextValue = f(next, nextGradient)
			if nextValue <= value+1e-4*step*slope {
				break
			}
		}
		if value-nextValue <= tolerance*value {
			break
		}
		c := curvature{slices.Clone(next), slices.Clone(nextGradient)}
		addScaled(c.moved, -1, x)
		addScaled(c.turned, -1, gradient)
		history = append(history[max(0, len(history)-memory+1):], c)
		x, gradient, value = next, nextGradient, nextValue
	}
	return x
}

// A curvature is how the gradient turned over one step.
type curvature struct{ moved, turned []float64 }

// descent estimates the Newton direction from recent steps.
func descent(gradient []float64, history []curvature) []float64 {
	d := make([]float64, len(gradient))
	addScaled(d, -1, gradient)
	alphas := make([]float64, len(history))
	for i, c := range slices.Backward(history) {
		alphas[i] = dot(c.moved, d) / dot(c.moved, c.turned)
		addScaled(d, -alphas[i], c.turned)
	}
	if len(history) > 0 {
		c := history[len(history)-1]
		addScaled(d, dot(c.moved, c.turned)/dot(c.turned, c.turned)-1, d)
	}
	for i, c := range history {
		addScaled(d, alphas[i]-dot(c.turned, d)/dot(c.moved, c.turned), c.moved)
	}
	return d
}

func dot(a, b []float64) float64 {
	sum := 0.0
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func addScaled(to []float64, scale float64, from []float64) {
	for i := range to {
		to[i] += scale * from[i]
	}
}
