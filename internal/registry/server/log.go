package server

import (
	"errors"
	"net/http"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
)

func (s *Server) checkpoint(c *call) response {
	signed, err := s.registry.Checkpoint(c.Context())
	if err != nil {
		return unavailable(err)
	}
	return response{status: http.StatusOK, body: signed.Cosigned(), contentType: "text/plain; charset=utf-8"}
}

func (s *Server) witnessed(c *call) response {
	witnessed, err := s.registry.Witnessed(c.Context())
	if err != nil {
		return unavailable(err)
	}
	return response{status: http.StatusOK, body: npcwire.Canonical(witnessed)}
}

func (s *Server) tile(c *call) response {
	tile, ok := logwire.ParseTilePath(c.path)
	if !ok {
		return failure(http.StatusNotFound, "not_found", "a tile's path is like /v1/log/tile/0/x001/234.p/5")
	}
	data, err := s.registry.Tile(c.Context(), tile)
	if errors.Is(err, registry.ErrNoTile) {
		return failure(http.StatusNotFound, "not_found", err.Error())
	} else if err != nil {
		return unavailable(err)
	}
	return response{status: http.StatusOK, body: data, contentType: "application/octet-stream", neverChanges: true}
}
