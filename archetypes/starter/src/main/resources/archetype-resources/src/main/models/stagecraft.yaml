# yaml-language-server: $schema=../../../target/stagecraft/stagecraft.schema.json
schema: public
defaults: {tenant: true, history: true}
