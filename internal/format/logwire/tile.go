package logwire

import (
	"strings"

	"golang.org/x/mod/sumdb/tlog"
)

// The log's routes, below a registry's base URL. None needs an API key.
const (
	// PathPrefix starts each of them.
	PathPrefix     = "/v1/log/"
	CheckpointPath = PathPrefix + "checkpoint"
	WitnessedPath  = PathPrefix + "witnessed"
)

const (
	// TileHeight is the number of the tree's levels that one tile spans (c2sp.org/tlog-tiles).
	TileHeight = 8
	// TileWidth is the number of hashes in a full tile, and of leaves in a full bundle.
	TileWidth = 1 << TileHeight
	// BundleLevel is the level of a [tlog.Tile] that stands for a bundle of leaves.
	BundleLevel = -1
	// MaxTile is the most bytes that a client need read for a tile or a bundle. It leaves room for larger leaves.
	MaxTile = 256 << 10
)

// Package tlog spells a tile's path with its height, and calls a bundle "data".
const (
	tilePrefix       = PathPrefix + "tile/"
	bundlePrefix     = tilePrefix + "entries/"
	tlogTilePrefix   = "tile/8/"
	tlogBundlePrefix = tlogTilePrefix + "data/"
)

// TilePath returns the route of a tile or a bundle.
func TilePath(tile tlog.Tile) string {
	if tile.L == BundleLevel {
		return bundlePrefix + strings.TrimPrefix(tile.Path(), tlogBundlePrefix)
	}
	return tilePrefix + strings.TrimPrefix(tile.Path(), tlogTilePrefix)
}

// ParseTilePath reads the result of [TilePath]. It refuses any other spelling, and a tile that no log can have.
func ParseTilePath(path string) (tlog.Tile, bool) {
	translated := tlogTilePrefix + strings.TrimPrefix(path, tilePrefix)
	if number, isBundle := strings.CutPrefix(path, bundlePrefix); isBundle {
		translated = tlogBundlePrefix + number
	}
	tile, err := tlog.ParseTilePath(translated)
	if err != nil || TilePath(tile) != path || !TileExists(tile, MaxSize) {
		return tlog.Tile{}, false
	}
	return tile, true
}

// TileExists reports whether a tree of a size has all the hashes of a tile, or all the leaves of a bundle.
func TileExists(tile tlog.Tile, size int64) bool {
	const highestLevel = 63
	if tile.L > highestLevel || tile.N < 0 || tile.N > MaxSize {
		return false
	}
	hashesAtLevel := size >> (max(tile.L, 0) * TileHeight)
	return tile.N*TileWidth+int64(tile.W) <= hashesAtLevel
}

// AppendToBundle adds a leaf's bytes to a bundle.
func AppendToBundle(bundle, leaf []byte) []byte { return appendWithLength(bundle, leaf) }
