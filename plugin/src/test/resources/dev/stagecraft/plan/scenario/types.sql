create type mood as enum ('sad', 'fine', 'glad');
create domain percent as numeric not null check (value between 0 and 1);
create domain email as text check (value like '%@%');
create type pair as (left_part integer, right_part text);
