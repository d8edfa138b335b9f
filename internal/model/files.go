package model

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"mime/multipart"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const (
	// fileLife is the shortest that DeepSeek allows.
	fileLife = time.Hour
	// fileMargin keeps an id from expiring in the middle of a request.
	fileMargin      = 5 * time.Minute
	parallelUploads = 4
)

// uploads maps an uploadKey to its file's id, until shortly before that expires.
var uploads sync.Map

// uploadKey has the account in it, because a file belongs to one.
type uploadKey struct {
	base, key string
	content   [sha256.Size]byte
}

func (e *Endpoint) keyOf(image Image) uploadKey {
	return uploadKey{e.base.String(), e.key, sha256.Sum256(image.Data)}
}

func (e *Endpoint) uploadAll(ctx context.Context, images []Image) ([]string, error) {
	ids := make([]string, len(images))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelUploads)
	for i, image := range images {
		group.Go(func() (err error) {
			ids[i], err = e.upload(ctx, image)
			return err
		})
	}
	return ids, group.Wait()
}

func (e *Endpoint) upload(ctx context.Context, image Image) (id string, err error) {
	key := e.keyOf(image)
	known, _ := uploads.Load(key)
	if id, ok := known.(string); ok {
		return id, nil
	}
	contentType, body, err := uploadForm(image)
	if err != nil {
		return "", err
	}
	life := fileLife
	err = retry(ctx, func() error {
		file, err := e.post(ctx, "files", contentType, body)
		if id = file.Get("id").Str; file.Get("expires_at").Exists() {
			life = min(life, time.Duration(file.Get("expires_at").Int()-file.Get("created_at").Int())*time.Second)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	if id == "" {
		return "", fault.New(fault.ModelFailed, "%s gave the picture no id", e.base.Host).WithHint("set %s=false to send pictures inline", filesVariable)
	}
	if life > fileMargin {
		uploads.Store(key, id)
		time.AfterFunc(life-fileMargin, func() { uploads.CompareAndDelete(key, id) })
	}
	return id, nil
}

// uploadForm puts the file last, because the server reads the fields in order.
func uploadForm(image Image) (contentType string, body []byte, err error) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	err = cmp.Or(
		form.WriteField("purpose", "user_data"),
		form.WriteField("expires_after[anchor]", "created_at"),
		form.WriteField("expires_after[seconds]", strconv.Itoa(int(fileLife.Seconds()))),
	)
	if err != nil {
		return "", nil, err
	}
	file, err := form.CreateFormFile("file", "page."+strings.TrimPrefix(image.MIME, "image/"))
	if err != nil {
		return "", nil, err
	}
	_, err = file.Write(image.Data)
	err = cmp.Or(err, form.Close())
	return form.FormDataContentType(), buffer.Bytes(), err
}

// forgetUploads reports whether it knew any of a request's pictures.
func (e *Endpoint) forgetUploads(request Request) (knew bool) {
	for _, message := range request.Messages {
		for _, image := range message.Images {
			_, known := uploads.LoadAndDelete(e.keyOf(image))
			knew = knew || known
		}
	}
	return knew
}
