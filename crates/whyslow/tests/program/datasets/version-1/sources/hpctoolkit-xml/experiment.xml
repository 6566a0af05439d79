<?xml version="1.0"?>
<!DOCTYPE HPCToolkitExperiment [ <!ELEMENT M EMPTY> <!-- a -> b --> ]>
<HPCToolkitExperiment version="2.1"><SecCallPathProfile><SecHeader>
<MetricTable><Metric i="2" n="CPUTIME (usec):Sum (I)" v="derived-incr" t="inclusive"/>
<Metric i="3" n="CPUTIME (usec):CfVar (I)" v="derived-incr" t="inclusive"/></MetricTable>
<MetricDBTable><MetricDB n="CPUTIME (usec) (E)" t="exclusive" db-id="0"/>
<MetricDB n="CPUTIME (usec) (I)" t="inclusive" db-id="1"/></MetricDBTable>
<LoadModuleTable><LoadModule i="1" n="/app"/></LoadModuleTable>
<FileTable><File i="1" n="./src/app.c"/><File i="2" n="&lt;unknown file&gt;"/></FileTable>
<ProcedureTable><Procedure i="1" n="main"/><Procedure i="2" n="MPI_Barrier [libmpi.so]"/></ProcedureTable>
</SecHeader><SecCallPathProfileData><M n="2" v="20"/><M n="3" v="0"/>
<PF i="2" n="1" f="1" lm="1" l="10"><M n="2" v="20"/><M n="3" v="0"/>
  <L i="3" l="12"><M n="2" v="20"/><M n="3" v="0"/>
    <S i="4" l="13"><M n="2" v="12"/><M n="3" v="0.5"/></S>
    <C i="5" l="14"><M n="2" v="8"/><M n="3" v="0.75"/>
      <PF i="6" n="2" f="2" lm="1" l="0"><M n="2" v="8"/><M n="3" v="0.75"/>
        <S i="7" l="0"><M n="2" v="8"/><M n="3" v="0.75"/></S>
</PF></C></L></PF></SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>
