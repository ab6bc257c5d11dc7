package lsp

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"time"

	"go.lsp.dev/protocol"

	"bicorn/bridge"
	"bicorn/frontend/cfg"
)

// Settings gives flags their values, by name.
type Settings map[string][]string

// A Request asks how to check a buffer.
type Request struct {
	Path     string // absolute
	Language string // as in frontend.Options
	Files    fs.FS  // the disk from its root, with the editor's buffers laid over it
	Root     string // the folder of the workspace, where relative paths in Settings start
	Settings Settings
}

// A Job is the graphs of a buffer, one for each property and entry, and how to check them.
type Job struct {
	Programs []*cfg.Program
	Options  bridge.VerifyOptions
	Limit    time.Duration
	// NoSolver says why there can be no full check, if that is so.
	NoSolver error
}

// section is the name under which editors keep our settings.
const section = "bicorn"

// readSettings reads a JSON object, which may stand under the name of the section. It returns nil if there are no settings.
func readSettings(data []byte) Settings {
	var object map[string]any
	if json.Unmarshal(data, &object) != nil { // clients say "none" by null, by an empty list or not at all
		return nil
	}
	if inner, found := object[section]; found {
		object, _ = inner.(map[string]any)
	} else if len(object) == 0 {
		return nil
	}
	settings := Settings{}
	for name, value := range object {
		settings[name] = wordsOf(value)
	}
	return settings
}

func wordsOf(value any) (words []string) {
	switch value := value.(type) {
	case nil:
	case []any:
		for _, item := range value {
			words = append(words, wordsOf(item)...)
		}
	case float64:
		words = []string{strconv.FormatFloat(value, 'f', -1, 64)}
	default:
		words = []string{fmt.Sprint(value)}
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

func (s *server) initialize(params *protocol.InitializeParams) (any, error) {
	s.phase, s.encoding, s.settings = serving, utf16Units, readSettings(params.InitializationOptions)
	if folders, _ := params.WorkspaceFolders.Get(); len(folders) > 0 {
		s.root = folders[0].URI.FsPath()
	} else if root := params.RootURI; root != nil { //nolint:staticcheck // some editors send nothing newer
		s.root = root.FsPath()
	}
	client := params.Capabilities
	if client.General != nil {
		s.encoding = bestEncoding(client.General.PositionEncodings)
	}
	if d := client.TextDocument; d != nil && d.Hover != nil {
		s.markdown = slices.Contains(d.Hover.ContentFormat, protocol.MarkupKindMarkdown)
	}
	if w := client.Workspace; w != nil && w.InlayHint != nil && w.InlayHint.RefreshSupport != nil {
		s.refreshes = *w.InlayHint.RefreshSupport
	}
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: section, Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding:  protocol.PositionEncodingKind(s.encoding),
			TextDocumentSync:  &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true)},
			HoverProvider:     protocol.Boolean(true),
			InlayHintProvider: protocol.Boolean(true),
		},
	}, nil
}

func (s *server) configure(params *protocol.DidChangeConfigurationParams) error {
	if settings := readSettings(params.Settings); settings != nil {
		s.settings = settings
		s.restart(func(*document) bool { return true })
	}
	return nil
}
