package eval

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Cache builds each value once, even when several goroutines ask for it at the same time, and drops
// the least recently used. It keeps errors as it keeps values.
type Cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries *simplelru.LRU[K, func() (V, error)]
}

// NewCache holds up to size values.
func NewCache[K comparable, V any](size int) *Cache[K, V] {
	entries, _ := simplelru.NewLRU[K, func() (V, error)](max(1, size), nil) // fails only for a size below 1
	return &Cache[K, V]{entries: entries}
}

// Get is what build gave for the key.
func (c *Cache[K, V]) Get(key K, build func() (V, error)) (V, error) {
	c.mu.Lock()
	value, ok := c.entries.Get(key)
	if !ok {
		value = sync.OnceValues(build)
		c.entries.Add(key, value)
	}
	c.mu.Unlock()
	return value()
}

// Forget makes the next Get of the key build again.
func (c *Cache[K, V]) Forget(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
}
