-- Removes all published data: generated stores, terminal tables and ledgers, with the functions that write them.
<@entry>
<@include includes.of("drop_check") + includes.of("publish_drop") + includes.of("store_drop") + includes.of("guards_drop") + includes.of("inventory_drop")/>
</@entry>
