// Empty is the yardstick of the benchmarks: a Go program that does nothing.
package main

func main() {}
