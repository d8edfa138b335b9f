function documentTitle() {
  return document.title;
}
