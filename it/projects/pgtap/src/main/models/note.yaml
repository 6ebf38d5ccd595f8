entity: note
component: desk
key: title
columns:
  title: text
  mood: mood
