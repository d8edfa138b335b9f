package modeltest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // to check pictures
	_ "image/png"  // likewise
	"io"
	"net/http"
	"strconv"
	"strings"
)

// maxSide is our own limit, which is stricter than the providers'.
const maxSide = 2000

var errFileGone = errors.New("the file does not exist")

type chatRequest struct {
	Model    string `json:"model"`
	Messages []struct {
		Role    string          `json:"role"`
		Content json.RawMessage `json:"content"`
	} `json:"messages"`
	ResponseFormat *struct {
		Type string `json:"type"`
	} `json:"response_format"`
}

type contentPart struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	FileID   string `json:"file_id"`
	ImageURL struct {
		URL string `json:"url"`
	} `json:"image_url"`
}

func decodeStrictly(r io.Reader, into any) error {
	decoder := json.NewDecoder(r)
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) error {
	chat, err := s.readChat(r)
	switch {
	case errors.Is(err, errFileGone):
		Fail(http.StatusBadRequest, err.Error())(w, chat)
		return nil
	case err != nil:
		return err
	case len(s.script) == 0:
		return errors.New("the script has no more answers")
	}
	if s.deepSeek {
		w.Header().Set("Server", "deepseek")
	}
	answer := s.script[0]
	s.script, s.chats = s.script[1:], append(s.chats, chat)
	answer(w, chat)
	return nil
}

func (s *Server) readChat(r *http.Request) (chat Chat, err error) {
	var request chatRequest
	if err := decodeStrictly(r.Body, &request); err != nil {
		return chat, err
	}
	if r.Header.Get("Content-Type") != "application/json" || request.Model != Model || len(request.Messages)%2 != 0 {
		return chat, errors.New("it needs the JSON content type, the model, a system message, and a user's message last")
	}
	for i, message := range request.Messages {
		role := []string{"assistant", "user"}[i%2]
		if i == 0 {
			role = "system"
		}
		var text string
		if json.Unmarshal(message.Content, &text) != nil && role == "user" {
			if text, err = s.readParts(message.Content, &chat); err != nil {
				return chat, err
			}
		}
		if message.Role != role || text == "" {
			return chat, fmt.Errorf("message %d must be the %s's, with text; only a user's may have parts", i, role)
		}
		chat.Texts = append(chat.Texts, text)
	}
	if chat.JSON = request.ResponseFormat != nil; chat.JSON {
		if request.ResponseFormat.Type != "json_object" || !strings.Contains(strings.ToLower(strings.Join(chat.Texts, " ")), "json") {
			return chat, errors.New("response_format must be json_object, with the word json in a message")
		}
	}
	chat.System, chat.Texts = chat.Texts[0], chat.Texts[1:]
	return chat, nil
}

func (s *Server) readParts(content json.RawMessage, chat *Chat) (text string, err error) {
	var parts []contentPart
	if err := decodeStrictly(bytes.NewReader(content), &parts); err != nil {
		return "", err
	}
	for _, part := range parts {
		data, uploaded := s.files[part.FileID]
		switch {
		case part.Type == "text":
			text += part.Text
			continue
		case part.Type == "file" && uploaded && data == nil:
			return "", errFileGone
		case part.Type == "file" && uploaded:
		case part.Type == "image_url":
			start, encoded, _ := strings.Cut(part.ImageURL.URL, ";base64,")
			if data, err = base64.StdEncoding.DecodeString(encoded); err != nil || start != "data:"+http.DetectContentType(data) {
				return "", fmt.Errorf("%.40q is not a data URL of that type", part.ImageURL.URL)
			}
		default:
			return "", fmt.Errorf("a part cannot be %+v", part)
		}
		if err := checkPicture(data); err != nil {
			return "", err
		}
		chat.Pictures = append(chat.Pictures, data)
	}
	return text, nil
}

func checkPicture(data []byte) error {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err == nil && max(size.Width, size.Height) > maxSide {
		return fmt.Errorf("a picture is %dx%d", size.Width, size.Height)
	}
	return err
}

// upload reads the fields in order, and takes none after the file.
func (s *Server) upload(w http.ResponseWriter, r *http.Request) error {
	form, err := r.MultipartReader()
	if err != nil {
		return err
	}
	fields := map[string]string{}
	for fields["file"] == "" {
		part, err := form.NextPart()
		if err != nil || (part.FormName() == "file") != (part.FileName() != "") {
			return errors.New("the form needs a file, with a name")
		}
		value, _ := io.ReadAll(part)
		fields[part.FormName()] = string(value)
	}
	seconds, _ := strconv.Atoi(fields["expires_after[seconds]"])
	if fields["purpose"] != "user_data" || fields["expires_after[anchor]"] != "created_at" || seconds < 3600 || seconds > 2592000 || len(fields) != 4 {
		return errors.New("the form needs purpose=user_data and an expiry of 1 hour to 30 days")
	}
	if err := checkPicture([]byte(fields["file"])); err != nil {
		return err
	}
	s.uploads++
	id := "file-api-" + strconv.Itoa(s.uploads)
	s.files[id] = []byte(fields["file"])
	const now = 1700000000
	return json.NewEncoder(w).Encode(map[string]any{"id": id, "object": "file", "purpose": "user_data", "created_at": now, "expires_at": now + seconds})
}
