--
-- PostgreSQL database dump
--

\restrict Key1

-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = off;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET escape_string_warning = off;
SET row_security = off;

--
-- Name: public; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA public;


--
-- Name: SCHEMA public; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON SCHEMA public IS 'standard public schema';


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: paths; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.paths (
    id integer NOT NULL,
    name text DEFAULT 'C:\\new'::text NOT NULL
);


--
-- Name: count_paths(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.count_paths() RETURNS bigint
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT 1;
 SELECT count(*) AS count
    FROM public.paths;
END;


--
-- Name: paths_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.paths ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.paths_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: paths_vw; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.paths_vw AS
 SELECT name
   FROM public.paths;


--
-- Data for Name: paths; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.paths (id, name) FROM stdin;
1	a;b
2	back\\slash
3	
\.


--
-- Name: paths_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.paths_id_seq', 3, true);


--
-- Name: paths paths_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.paths
    ADD CONSTRAINT paths_pkey PRIMARY KEY (id);


--
-- PostgreSQL database dump complete
--

\unrestrict Key1

