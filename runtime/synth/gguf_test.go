package synth

import (
	"encoding/binary"
	"fmt"
	"math"

	"geak/interp/rng"
)

// gguf builds a model file of llama.cpp, in version 3 of its format, with float32 tensors.
type gguf struct {
	keys, tensors            uint64
	metadata, index, weights []byte
	random                   rng.Stream
}

// The format's codes for the types of values.
const (
	ggufUint32  = 4
	ggufInt32   = 5
	ggufFloat32 = 6
	ggufString  = 8
	ggufArray   = 9
)

func u32(b []byte, x uint32) []byte { return binary.LittleEndian.AppendUint32(b, x) }
func u64(b []byte, x uint64) []byte { return binary.LittleEndian.AppendUint64(b, x) }
func str(b []byte, s string) []byte { return append(u64(b, uint64(len(s))), s...) }

func (g *gguf) set(key string, kind uint32, value []byte) {
	g.keys++
	g.metadata = append(u32(str(g.metadata, key), kind), value...)
}

func (g *gguf) setArray(key string, kind uint32, count int, items []byte) {
	g.set(key, ggufArray, append(u64(u32(nil, kind), uint64(count)), items...))
}

// tensor adds random weights. Each of the sizes used here keeps the data aligned to 32 bytes.
func (g *gguf) tensor(name string, shape ...uint64) {
	g.tensors++
	g.index = u32(str(g.index, name+".weight"), uint32(len(shape)))
	size := uint64(1)
	for _, extent := range shape {
		g.index, size = u64(g.index, extent), size*extent
	}
	g.index = u64(u32(g.index, 0), uint64(len(g.weights)))
	for range size {
		g.weights = u32(g.weights, math.Float32bits(float32(0.02*g.random.Normal())))
	}
}

// vocabulary declares a tokenizer that reads byte by byte, and returns its size.
func (g *gguf) vocabulary() uint64 {
	const unknown, control, singleByte = 2, 3, 6
	names, kinds := str(str(str(nil, "<unk>"), "<s>"), "</s>"), u32(u32(u32(nil, unknown), control), control)
	for b := range 256 {
		names, kinds = str(names, fmt.Sprintf("<0x%02X>", b)), u32(kinds, singleByte)
	}
	const size = 3 + 256
	g.set("tokenizer.ggml.model", ggufString, str(nil, "llama"))
	g.setArray("tokenizer.ggml.tokens", ggufString, size, names)
	g.setArray("tokenizer.ggml.token_type", ggufInt32, size, kinds)
	g.setArray("tokenizer.ggml.scores", ggufFloat32, size, make([]byte, 4*size))
	return size
}

// tinyModel is a one-layer Llama of about 100 kB.
func tinyModel() []byte {
	const width = 32
	g := &gguf{random: rng.New(1)}
	g.set("general.architecture", ggufString, str(nil, "llama"))
	for key, value := range map[string]uint32{
		"context_length": 4096, "embedding_length": width, "feed_forward_length": width, "block_count": 1, "attention.head_count": 1,
	} {
		g.set("llama."+key, ggufUint32, u32(nil, value))
	}
	g.set("llama.attention.layer_norm_rms_epsilon", ggufFloat32, u32(nil, math.Float32bits(1e-5)))
	tokens := g.vocabulary()
	g.tensor("token_embd", width, tokens)
	g.tensor("output", width, tokens)
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		g.tensor(name, width)
	}
	for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"} {
		g.tensor("blk.0."+name, width, width)
	}
	file := u64(u64(u32([]byte("GGUF"), 3), g.tensors), g.keys)
	file = append(append(file, g.metadata...), g.index...)
	return append(append(file, make([]byte, -len(file)&31)...), g.weights...)
}
