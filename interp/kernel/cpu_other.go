//go:build !amd64

package kernel

const useAVX2 = false

const noAVX2 = "kernel: AVX2 routine called on another architecture"
